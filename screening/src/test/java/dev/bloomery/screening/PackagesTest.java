package dev.bloomery.screening;

import dev.bloomery.testing.PackageContract;

class PackagesTest extends PackageContract {}
