package dev.bloomery.spring;

import dev.bloomery.testing.PackageContract;

class PackagesTest extends PackageContract {}
