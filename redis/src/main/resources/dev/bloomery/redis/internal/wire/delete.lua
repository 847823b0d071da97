-- Deletes a key, and leaves the freeing of its memory to the background.
redis.call('UNLINK', KEYS[1])
return '1'
