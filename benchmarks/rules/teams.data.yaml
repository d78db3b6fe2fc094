team-02: {home: eu-west, caps: {cpu: 100k}, gpusPerRegion: 4000}
team-04: {home: us-east, caps: {cpu: 100k}, barred: [ap-south]}
team-06: {home: us-west, gpusPerRegion: 4000}
team-08: {caps: {cpu: 100k, memory: 1Pi}}
