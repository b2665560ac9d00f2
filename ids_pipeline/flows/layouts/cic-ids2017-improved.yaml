# Engelen et al. 2021: CIC-IDS2017 measured and labelled again.
extends: cicflowmeter
columns: [Attempted Category]
marks: [Attempted Category]
labels: [Attempted Category]
source: Download it from https://intrusion-detection.distrinet-research.be/.
