# Any table. Every other layout starts from this one. Names match whatever their case, spacing and punctuation.
roles:
  source: [src ip, source ip, src addr, source address, saddr, id.orig_h, ipv4 src addr, ipv6 src addr, ip.src]
  destination: [
    dst ip, dest ip, destination ip, dst addr, destination address, daddr, id.resp_h, ipv4 dst addr, ipv6 dst addr,
    ip.dst
  ]
  source_port: [src port, source port, sport, id.orig_p, l4 src port, tcp.srcport, udp.srcport]
  destination_port: [dst port, dest port, destination port, dport, dsport, id.resp_p, l4 dst port]
  time: [
    timestamp, ts, stime, start time, flow start, flow start milliseconds, first seen, date time, frame.time, date, time
  ]
identifiers: [
  id, uid, uuid, flow id, row id, record id, session id, community id, pkSeqID, index, index level 0, "Unnamed: 0",
  "Unnamed: 0.1", row number, src mac, dst mac, source mac, destination mac, smac, dmac, ltime, end time, flow end,
  flow end milliseconds, last seen
]
# Without a target or --label, the first of these that a table has is its label.
labels: [
  attack cat, attack category, attack type, attack name, label, labels, attack, class, attack label, is attack,
  malicious, is malicious, target, detailed label
]
benign: [normal, benign, benign traffic, normal traffic, legitimate, legit, non-attack, no attack, "0", "false", "no"]
