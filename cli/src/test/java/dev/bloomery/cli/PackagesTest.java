package dev.bloomery.cli;

import dev.bloomery.testing.PackageContract;

class PackagesTest extends PackageContract {}
