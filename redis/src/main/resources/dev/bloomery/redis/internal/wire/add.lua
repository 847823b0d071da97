-- Sets the bits of keys, and answers yes for the new ones. It stops when the shard has taken its
-- quota, unless that is 0. ARGV[4] holds the number of keys, the cells of each, whether the layout is
-- blocked, and the quota. In ARGV[5], a block is its first and last byte and its bit in each lane;
-- in the classic layout a cell is just its bit. Offsets come as text, which is slow to make here.
local keys, cells, blocked, quota = unpackBytes('<HBBd', ARGV[4])
local data, at = ARGV[5], 1
local LANES = '<IIIIIIII'
local BIT = {
  2^0, 2^1, 2^2, 2^3, 2^4, 2^5, 2^6, 2^7, 2^8, 2^9, 2^10, 2^11, 2^12, 2^13, 2^14, 2^15, 2^16,
  2^17, 2^18, 2^19, 2^20, 2^21, 2^22, 2^23, 2^24, 2^25, 2^26, 2^27, 2^28, 2^29, 2^30, 2^31}

local function setBlock()
  local first, last, A, B, C, D, E, F, G, H, after = unpackBytes('Bc0Bc0BBBBBBBB', data, at)
  local a, b, c, d, e, f, g, h = unpackBytes(LANES, call('GETRANGE', key, first, last))
  local changed = false
  -- Arithmetic stays inside the interpreter, where each bit.bor would be a call into C.
  A = BIT[A]; if a % (A + A) < A then a = a + A; changed = true end
  B = BIT[B]; if b % (B + B) < B then b = b + B; changed = true end
  C = BIT[C]; if c % (C + C) < C then c = c + C; changed = true end
  D = BIT[D]; if d % (D + D) < D then d = d + D; changed = true end
  E = BIT[E]; if e % (E + E) < E then e = e + E; changed = true end
  F = BIT[F]; if f % (F + F) < F then f = f + F; changed = true end
  G = BIT[G]; if g % (G + G) < G then g = g + G; changed = true end
  H = BIT[H]; if h % (H + H) < H then h = h + H; changed = true end
  if changed then
    call('SETRANGE', key, first, pack(LANES, a, b, c, d, e, f, g, h))
  end
  at = after
  return changed
end

local function setBit()
  local offset
  offset, at = unpackBytes('Bc0', data, at)
  return call('SETBIT', key, offset, '1') == 0
end

local set, changed = blocked == 1 and setBlock or setBit, false
for index = 0, keys - 1 do
  if quota > 0 and tally >= quota then
    return finish(changed, keys - index)
  end
  local isNew = false
  for _ = 1, cells do
    isNew = set() or isNew
  end
  if isNew then
    answerYes(index)
    tally, changed = tally + 1, true
  end
end
return finish(changed, 0)
