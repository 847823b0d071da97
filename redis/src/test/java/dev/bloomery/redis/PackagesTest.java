package dev.bloomery.redis;

import dev.bloomery.testing.PackageContract;

class PackagesTest extends PackageContract {}
