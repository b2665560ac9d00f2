# CSE and UNB. Its clock has twelve hours and no AM or PM.
extends: cicflowmeter
marks: [Tot Fwd Pkts, Init Fwd Win Byts, Flow Byts/s]
afternoon_before: 8
files: ["*TrafficForML_CICFlowMeter*"]
source: Follow https://www.unb.ca/cic/datasets/ids-2018.html.
