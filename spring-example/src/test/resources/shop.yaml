bloomery.filters:
  ids:
    keys: long
    guard.query: select id from account
  emails:
    equality: exact
    guard.query: select email from account
  codes:
    equality: exact
    guard.query: select code from account

spring:
  main.banner-mode: "off"
  sql.init.mode: never
  data.redis.repositories.enabled: false
