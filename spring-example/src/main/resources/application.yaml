bloomery:
  filters:
    customer-ids:
      keys: long
      capacity: 100k
      guard:
        query: select id from customer
    customer-emails:
      equality: folded
      capacity: 100k
      guard:
        query: select email from customer
        # The lookup ignores case and the column does not, so this compares as the lookup does.
        confirm-query: select email from customer where upper(email) in (upper(:keys))

server.address: 127.0.0.1
spring.jpa.open-in-view: false
spring.jpa.hibernate.ddl-auto: none
spring.sql.init.mode: always
spring.data.redis.repositories.enabled: false
management:
  endpoints.web.exposure.include: health, metrics, bloomery
  endpoint.health.show-details: always
  # Lookups pass while Redis is down, so the service is still up.
  health.redis.enabled: false

---
# Each instance has its own filters, on the heap.
spring.config.activate.on-profile: "!shared"
spring.autoconfigure.exclude:
  - org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration          # Boot 3
  - org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration      # Boot 4

---
# All instances share their filters, in Redis.
spring.config.activate.on-profile: shared
bloomery.filters:
  customer-ids.home: redis
  customer-emails.home: redis
spring.datasource.url: ${database}
spring.data.redis.url: ${redis}
