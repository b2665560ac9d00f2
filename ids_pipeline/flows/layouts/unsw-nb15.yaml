# Moustafa and Slay 2015: the official training and test partitions.
columns: [
  id, dur, proto, service, state, spkts, dpkts, sbytes, dbytes, rate, sttl, dttl, sload, dload, sloss, dloss,
  sinpkt, dinpkt, sjit, djit, swin, stcpb, dtcpb, dwin, tcprtt, synack, ackdat, smean, dmean, trans_depth,
  response_body_len, ct_srv_src, ct_state_ttl, ct_dst_ltm, ct_src_dport_ltm, ct_dst_sport_ltm, ct_dst_src_ltm,
  is_ftp_login, ct_ftp_cmd, ct_flw_http_mthd, ct_src_ltm, ct_srv_dst, is_sm_ips_ports, attack_cat, label
]
aliases:
  smean: smeansz
  dmean: dmeansz
  response_body_len: res_bdy_len
  sinpkt: sintpkt
  dinpkt: dintpkt
targets:
  binary:
    columns: label
    classes: {Normal: 0}
    otherwise: Attack
  category:
    columns: [attack_cat, label]
    classes: {Normal: 0, Attack: 1, Backdoor: Backdoors}
partitions: [175341, 82332]
files: [UNSW_NB15*]
source: Download it from https://research.unsw.edu.au/projects/unsw-nb15-dataset (academic use).
