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
# One instance, with its database and its filters on the heap.
spring.config.activate.on-profile: "!shared"
bloomery.filters:
  customer-ids.guard.single-instance: true
  customer-emails.guard.single-instance: true
spring.autoconfigure.exclude:
  - org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration          # Boot 3
  - org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration      # Boot 4

---
# Any number of instances, on one database and one Redis.
spring.config.activate.on-profile: shared
bloomery.filters:
  customer-ids.home: redis
  customer-emails.home: redis
spring.datasource.url: ${database}
spring.data.redis.url: ${redis}
