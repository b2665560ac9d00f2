# Sarhan, Layeghy and Portmann: the ToN-IoT captures through CICFlowMeter.
extends: cicflowmeter
columns: [Attack]
targets:
  binary:
    columns: Label
    classes: {Benign: 0}
    otherwise: Attack
  category:
    columns: [Attack, Label]
    classes: {Benign: 0, Attack: 1}
files: [CIC-ToN-IoT*]
source: Download it from https://staff.itee.uq.edu.au/marius/NIDS_datasets/.
