description: Simulated IoT flows, so that it needs no download. Its figures are synthetic.
data:
  simulate: {rows: 20000}
budget: {seconds: 10}
