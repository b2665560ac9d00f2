# Ullah and Mahmoud 2020.
extends: cicflowmeter
columns: [Cat, Sub_Cat]
marks: [Flow_Duration, Flow_IAT_Mean, Dst_Port]
targets:
  binary: Label
  category: Cat
  subcategory: Sub_Cat
files: [IoT Network Intrusion Dataset*, IoTID20*]
source: Download it from https://sites.google.com/view/iot-network-intrusion-dataset (academic use).
