-- Answers with the start of this server's replication id, which is new after every restart and
-- promotion. A replica has its primary's id without all of its writes, so it answers 'replica'.
local info = redis.call('INFO', 'replication')
if not string.find(info, 'role:master', 1, true) then
  return 'replica'
end
local _, last = string.find(info, 'master_replid:', 1, true)
-- A primary that Sentinel has replaced keeps its id for a while, but has lost a replica. So the
-- number of replicas follows the id, where there are any.
local replicas = string.match(info, 'connected_slaves:(%d+)')
return string.sub(info, last + 1, last + 16) .. (replicas == '0' and '' or '+' .. replicas)
