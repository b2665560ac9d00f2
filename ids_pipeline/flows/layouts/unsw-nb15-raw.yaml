# Moustafa and Slay 2015: the four full files. Normal rows leave attack_cat blank.
columns: [
  srcip, sport, dstip, dsport, proto, state, dur, sbytes, dbytes, sttl, dttl, sloss, dloss, service, Sload, Dload,
  Spkts, Dpkts, swin, dwin, stcpb, dtcpb, smeansz, dmeansz, trans_depth, res_bdy_len, Sjit, Djit, Stime, Ltime,
  Sintpkt, Dintpkt, tcprtt, synack, ackdat, is_sm_ips_ports, ct_state_ttl, ct_flw_http_mthd, is_ftp_login,
  ct_ftp_cmd, ct_srv_src, ct_srv_dst, ct_dst_ltm, ct_src_ltm, ct_src_dport_ltm, ct_dst_sport_ltm, ct_dst_src_ltm,
  attack_cat, Label
]
headerless:
  widths: [47, 49]
  values: {srcip: '[\d.]{7,15}', dstip: '[\d.]{7,15}'}
targets:
  binary:
    columns: label
    classes: {Normal: 0}
    otherwise: Attack
  category:
    columns: [attack_cat, label]
    classes: {Normal: 0, Attack: 1, Backdoor: Backdoors}
files: [UNSW-NB15*]
source: Download it from https://research.unsw.edu.au/projects/unsw-nb15-dataset (academic use).
