"""What to do about an incident. A class gets the advice for the first words that its name holds."""

import re
from collections.abc import Mapping

ADVICE = {
    r"^unknown$": "These flows are unlike any in training. Look at a packet capture, label them and retrain.",
    r"mirai|bot|worm|backdoor|ransom|trojan|malware|c&c|okiru|torii": (
        "Isolate the source if it is yours, reinstall it and change its credentials; otherwise block it."
    ),
    r"mitm|arp|spoof": "Check the ARP tables on the source's segment, and turn on dynamic ARP inspection.",
    r"dos|flood|smurf|neptune": "Rate-limit the source, and check that the target still serves. Sources may be forged.",
    r"brute|passw|patator|r2l": "Block the source, and check the target's logins for one that succeeded.",
    r"scan|probe|recon|nmap|sweep": "Block the source, and close the ports on its targets that need not be open.",
    r"inject|xss|sql|web": "Block the source, and read the application's logs for requests that succeeded.",
    r"exploit|shellcode|u2r|infiltr|fuzz": "Block the source, patch the targeted service and examine its host.",
}
OTHERWISE = "Look at the flows, and block the source if they are hostile."


def action_for(name: str, own: Mapping[str, str]) -> str:
    built_in = (advice for words, advice in ADVICE.items() if re.search(words, name, re.IGNORECASE))
    return own.get(name) or next(built_in, OTHERWISE)
