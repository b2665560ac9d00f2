# Sharafaldin et al. 2018. Its clock has twelve hours and no AM or PM; captures ran from 8 to 5.
extends: cicflowmeter
marks: [Total Fwd Packets, Init_Win_bytes_forward, Destination Port]
afternoon_before: 8
files: ["*ISCX*", MachineLearningCSV*, GeneratedLabelledFlows*]
source: Fill in the form at https://www.unb.ca/cic/datasets/ids-2017.html.
