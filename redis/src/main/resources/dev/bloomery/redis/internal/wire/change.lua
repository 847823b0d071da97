-- Goes before each script that changes keys, and gives a resent call its first answers.
-- ARGV[3] holds the call's id, where its writer's count is, the log's length, whether the call must
-- write something for WAIT to wait on, whether running it twice would do harm, and whether a
-- rollback stops it. The last argument is its age in microseconds, or 0 if it cannot have run before.
-- A script that fails keeps its earlier writes, so all that can be refused comes first.
local UNCHANGED, CHANGED, REPLAYED, FORGOTTEN = 0, 1, 2, 3
local callId, writer, records, mustWrite, onlyOnce, strict = unpackBytes('<c8BHBBB', ARGV[3])
local age = tonumber(ARGV[#ARGV])
local time = call('TIME')
local now = time[1] * 1e6 + time[2]
local reach = 0

-- Answers with the header as it was, what happened, the time, how far back the log reaches if it was
-- searched in vain, and 32 bytes of answers.
local function reply(status, answers)
  if status == CHANGED then
    local count = unpackBytes('<I', header, writer + 1)
    call('SETRANGE', key, 64 + 48 * cursor, callId .. pack('<d', now) .. answers)
    call('SETRANGE', key, '12', pack('<I', (cursor + 1) % records) .. sub(header, 17, writer)
      .. pack('<I', (count + 1) % 2^32) .. sub(header, writer + 5, 56) .. pack('<d', tally))
  elseif mustWrite == 1 then
    call('SETRANGE', key, '0', ARGV[1])
  end
  return header .. pack('<Bdd', status, now, reach) .. answers
end

-- A first send can be overtaken by its own resend, so a call that must run only once always looks.
if age > 0 or onlyOnce == 1 then
  local log = call('GETRANGE', key, '64', 63 + 48 * records)
  local at = string.find(log, callId, 1, true)
  if at and at % 48 == 1 then
    return reply(REPLAYED, sub(log, at + 16, at + 47))
  end
  reach = now - unpackBytes('<d', log, 48 * cursor + 9)
  -- The age was taken before this call waited its turn, hence the margin.
  if onlyOnce == 1 and age > 0 and reach < 2 * age then
    return reply(FORGOTTEN, string.rep('\0', 32))
  end
end

-- The client sees the flag and fails the call, so a key that went in would never be called new.
if strict == 1 and unpackBytes('<I', header, 17) ~= 0 then
  return reply(UNCHANGED, string.rep('\0', 32))
end

-- The answers are a bit for each of up to 224 keys, and then how many keys were left undone.
local yes = {0, 0, 0, 0, 0, 0, 0}
local function answerYes(index)
  local place = index % 32
  local word = (index - place) / 32 + 1
  yes[word] = yes[word] + 2^place
end

local function finish(changed, undone)
  return reply(changed and CHANGED or UNCHANGED,
    pack('<IIIIIIII', yes[1], yes[2], yes[3], yes[4], yes[5], yes[6], yes[7], undone))
end

