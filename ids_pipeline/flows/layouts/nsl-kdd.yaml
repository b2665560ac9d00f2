# Tavallaee et al. 2009.
columns: [
  duration, protocol_type, service, flag, src_bytes, dst_bytes, land, wrong_fragment, urgent, hot,
  num_failed_logins, logged_in, num_compromised, root_shell, su_attempted, num_root, num_file_creations, num_shells,
  num_access_files, num_outbound_cmds, is_host_login, is_guest_login, count, srv_count, serror_rate,
  srv_serror_rate, rerror_rate, srv_rerror_rate, same_srv_rate, diff_srv_rate, srv_diff_host_rate, dst_host_count,
  dst_host_srv_count, dst_host_same_srv_rate, dst_host_diff_srv_rate, dst_host_same_src_port_rate,
  dst_host_srv_diff_host_rate, dst_host_serror_rate, dst_host_srv_serror_rate, dst_host_rerror_rate,
  dst_host_srv_rerror_rate, label, difficulty
]
headerless:
  widths: [41, 42, 43]
  values: {protocol_type: tcp|udp|icmp}
labels: [difficulty, difficulty level, level, last flag]
targets:
  binary:
    columns: &label [label, class, attack, attack type, labels, outcome]
    otherwise: attack
  category:
    columns: *label
    classes:
      dos: [
        apache2, back, land, mailbomb, neptune, pod, processtable, smurf, teardrop, udpstorm
      ]
      probe: [
        ipsweep, mscan, nmap, portsweep, saint, satan
      ]
      r2l: [
        ftp_write, guess_passwd, imap, multihop, named, phf, sendmail, snmpgetattack, snmpguess, spy, warezclient,
        warezmaster, worm, xlock, xsnoop
      ]
      u2r: [
        buffer_overflow, httptunnel, loadmodule, perl, ps, rootkit, sqlattack, xterm
      ]
  subcategory:
    columns: *label
files: [KDDTrain*, KDDTest*]
source: >-
  Run `ids-pipeline fetch nsl-kdd`, which writes data/nsl-kdd/KDDTrain+.txt and KDDTest+.txt in the home. The other
  files, such as KDDTrain+_20Percent.txt, are in the archive at https://www.unb.ca/cic/datasets/nsl.html.
downloads:
  KDDTrain+.txt:
    url: https://raw.githubusercontent.com/defcom17/NSL_KDD/master/KDDTrain%2B.txt
    sha256: 1b86d2f957b33082081bba410fe129b475efebcc13c9014c3f447c8271aadf95
  KDDTest+.txt:
    url: https://raw.githubusercontent.com/defcom17/NSL_KDD/master/KDDTest%2B.txt
    sha256: fa46b0935342616aa83b7c2578db355b6a7aaabbc492248172c7a1e8b7ab8f84
