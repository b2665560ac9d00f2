# KDD Cup 1999: NSL-KDD's columns, with a full stop after each label.
extends: nsl-kdd
headerless:
  widths: [42]
  values: {protocol_type: tcp|udp|icmp, label: '.+\.'}
files: [kddcup*]
source: Download it from https://kdd.ics.uci.edu/databases/kddcup99/kddcup99.html.
