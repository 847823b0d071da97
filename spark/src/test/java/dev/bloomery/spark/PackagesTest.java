package dev.bloomery.spark;

import dev.bloomery.testing.PackageContract;

class PackagesTest extends PackageContract {}
