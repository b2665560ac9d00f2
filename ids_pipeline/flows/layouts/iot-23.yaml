# Garcia, Parmisano and Erquiaga 2020: conn.log with two labels. Benign rows have no detailed one.
extends: zeek-conn
columns: [label, detailed-label]
targets:
  binary: label
  category: [detailed-label, label]
files: [conn.log.labeled*]
source: Download it from https://www.stratosphereips.org/datasets-iot23.
