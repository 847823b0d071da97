-- Takes (ARGV[2] is NX) or renews (XX) a lease for ARGV[1] milliseconds.
redis.call('SET', KEYS[1], '1', 'PX', ARGV[1], ARGV[2])
return '1'
