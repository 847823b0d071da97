package dev.bloomery.compat;

import dev.bloomery.testing.PackageContract;

class PackagesTest extends PackageContract {}
