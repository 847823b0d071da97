-- Answers with the start of this server's replication id, which is new after every restart and
-- promotion. A replica has its primary's id without all of its writes, so it answers 'replica'.
local info = redis.call('INFO', 'replication')
if not string.find(info, 'role:master', 1, true) then
  return 'replica'
end
local _, last = string.find(info, 'master_replid:', 1, true)
return string.sub(info, last + 1, last + 16)
