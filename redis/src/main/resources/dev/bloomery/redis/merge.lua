-- Sets the bits of ARGV[4], a whole number of 64-bit words, in the bytes from ARGV[3] on.
local from, theirs = tonumber(ARGV[3]), ARGV[4]
local ours = call('GETRANGE', key, from, from + #theirs - 1)

-- In a generation that is being filled, most of our bytes are clear: copy up to each that is not.
local parts, at = {}, 1
while true do
  local _, lastClear = string.find(ours, '^%z*', at)
  local word = lastClear - lastClear % 8 + 1
  parts[#parts + 1] = string.sub(theirs, at, word - 1)
  if word > #theirs then
    break
  end
  local a, b = struct.unpack('<ii', ours, word)
  local A, B = struct.unpack('<ii', theirs, word)
  parts[#parts + 1] = struct.pack('<ii', bit.bor(a, A), bit.bor(b, B))
  at = word + 8
end
call('SETRANGE', key, from, table.concat(parts))
return '1'
