-- Sets the bits of ARGV[5] in the bytes from ARGV[4] on.
local from, theirs = tonumber(ARGV[4]), ARGV[5]
local ours = call('GETRANGE', key, from, from + #theirs - 1)
local CLEAR, LANES, bor = string.rep('\0', 32), '<iiiiiiii', bit.bor

local function union()
  -- An upload finds nothing but zeros.
  if ours == string.rep(CLEAR, #ours / 32) then
    return theirs
  end
  local left, right, blocks = ours .. CLEAR, theirs .. CLEAR, {}
  for at = 1, #theirs, 32 do
    local a, b, c, d, e, f, g, h = unpackBytes(LANES, left, at)
    local A, B, C, D, E, F, G, H = unpackBytes(LANES, right, at)
    blocks[#blocks + 1] = pack(LANES,
      bor(a, A), bor(b, B), bor(c, C), bor(d, D), bor(e, E), bor(f, F), bor(g, G), bor(h, H))
  end
  return sub(table.concat(blocks), 1, #theirs)
end

call('SETRANGE', key, from, union())
return finish(true, 0)
