module consumer {
  requires dev.bloomery;
  requires dev.bloomery.compat;
  requires dev.bloomery.redis;
  requires dev.bloomery.screening;
}
