# Zeek's conn.log, as tab-separated values or JSON lines.
columns: [
  ts, uid, id.orig_h, id.orig_p, id.resp_h, id.resp_p, proto, service, duration, orig_bytes, resp_bytes, conn_state,
  local_orig, local_resp, missed_bytes, history, orig_pkts, orig_ip_bytes, resp_pkts, resp_ip_bytes, tunnel_parents
]
unset: "-"
identifiers: [tunnel_parents, orig_l2_addr, resp_l2_addr]
