# Cents for a core and hour.
ap-south: 2.9
eu-central: 4.6
eu-west: 4.2
us-east: 3.4
us-west: 3.8
