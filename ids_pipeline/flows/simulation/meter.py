"""Measures packets as a flow meter does, giving IoTID20's columns from `Flow_Duration` to `Idle_Min` in order."""

from dataclasses import dataclass

import numpy as np

from ids_pipeline.flows.simulation.packets import Packets

Columns = dict[str, np.ndarray]

IDLE_GAP = 100_000
"""Microseconds of silence after which a flow counts as idle."""
RATES = ("Flow_Byts/s", "Flow_Pkts/s")
"""Infinite where a flow has no duration."""
BULK = [f"{side}_{measure}_Avg" for side in ("Fwd", "Bwd") for measure in ("Byts/b", "Pkts/b", "Blk_Rate")]


@dataclass(frozen=True)
class Summary:
    """Statistics of the chosen values of each flow; zero where there are too few."""

    count: np.ndarray
    tot: np.ndarray
    min: np.ndarray
    max: np.ndarray
    mean: np.ndarray
    std: np.ndarray

    def named(self, prefix: str, statistics: str) -> Columns:
        return {f"{prefix}_{name}": getattr(self, name.lower()) for name in statistics.split()}


def _summary(values: np.ndarray, chosen: np.ndarray) -> Summary:
    kept, count = values * chosen, chosen.sum(axis=0)
    total, largest = kept.sum(axis=0), kept.max(axis=0)
    mean = total / np.maximum(count, 1)
    variance = np.maximum((kept * kept).sum(axis=0) - total * mean, 0) / np.maximum(count - 1, 1)
    return Summary(count, total, np.where(chosen, values, largest).min(axis=0), largest, mean, np.sqrt(variance))


def _gaps(time: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Time since the previous chosen packet, and where there is one."""
    previous = np.maximum.accumulate(np.where(chosen, time, -1), axis=0)[:-1]
    return time[1:] - previous, chosen[1:] & (previous >= 0)


def _per_second(amount: np.ndarray, duration: np.ndarray, instant: float) -> np.ndarray:
    return np.where(duration > 0, amount * 1e6 / np.maximum(duration, 1), instant)


def _timing(packets: Packets) -> Columns:
    return {
        **_summary(*_gaps(packets.time, packets.sent)).named("Flow_IAT", "Mean Std Max Min"),
        **_summary(*_gaps(packets.time, packets.forward)).named("Fwd_IAT", "Tot Mean Std Max Min"),
        **_summary(*_gaps(packets.time, packets.backward)).named("Bwd_IAT", "Tot Mean Std Max Min"),
    }


def _activity(packets: Packets) -> Columns:
    gaps, present = _gaps(packets.time, packets.sent)
    return {
        **_summary(gaps, present & (gaps < IDLE_GAP)).named("Active", "Mean Std Max Min"),
        **_summary(gaps, present & (gaps >= IDLE_GAP)).named("Idle", "Mean Std Max Min"),
    }


def _flag_counts(packets: Packets) -> Columns:
    names = {flag: f"{flag}_Flag_{'Count' if flag == 'CWE' else 'Cnt'}" for flag in packets.flags}
    return {names[flag]: carried.sum(axis=0) for flag, carried in packets.flags.items()}


def measure(packets: Packets) -> Columns:
    """The ten columns that IoTID20's meter leaves constant are constant here too."""
    both, fwd, bwd = (_summary(packets.payload, side) for side in (packets.sent, packets.forward, packets.backward))
    duration = packets.time[-1]
    zero = np.zeros_like(duration)
    return {
        "Flow_Duration": duration,
        "Tot_Fwd_Pkts": fwd.count,
        "Tot_Bwd_Pkts": bwd.count,
        "TotLen_Fwd_Pkts": fwd.tot,
        "TotLen_Bwd_Pkts": bwd.tot,
        **fwd.named("Fwd_Pkt_Len", "Max Min Mean Std"),
        **bwd.named("Bwd_Pkt_Len", "Max Min Mean Std"),
        "Flow_Byts/s": _per_second(both.tot, duration, np.inf),
        "Flow_Pkts/s": _per_second(both.count, duration, np.inf),
        **_timing(packets),
        "Fwd_PSH_Flags": zero,
        "Bwd_PSH_Flags": (packets.flags["PSH"] & packets.backward).sum(axis=0),
        "Fwd_URG_Flags": zero,
        "Bwd_URG_Flags": (packets.flags["URG"] & packets.backward).sum(axis=0),
        "Fwd_Header_Len": fwd.count * packets.header,
        "Bwd_Header_Len": bwd.count * packets.header,
        "Fwd_Pkts/s": _per_second(fwd.count, duration, 0),
        "Bwd_Pkts/s": _per_second(bwd.count, duration, 0),
        **both.named("Pkt_Len", "Min Max Mean Std"),
        "Pkt_Len_Var": both.std**2,
        **_flag_counts(packets),
        "Down/Up_Ratio": bwd.count // fwd.count,
        "Pkt_Size_Avg": both.mean + packets.header,
        "Fwd_Seg_Size_Avg": fwd.mean,
        "Bwd_Seg_Size_Avg": bwd.mean,
        **dict.fromkeys(BULK, zero),
        "Subflow_Fwd_Pkts": fwd.count,
        "Subflow_Fwd_Byts": fwd.tot,
        "Subflow_Bwd_Pkts": bwd.count,
        "Subflow_Bwd_Byts": bwd.tot,
        "Init_Fwd_Win_Byts": zero - 1,
        "Init_Bwd_Win_Byts": packets.window,
        "Fwd_Act_Data_Pkts": (packets.forward & (packets.payload > 0)).sum(axis=0),
        "Fwd_Seg_Size_Min": zero,
        **_activity(packets),
    }
