<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.bloomery</groupId>
    <artifactId>bloomery-parent</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>bloomery-spring-boot-starter</artifactId>
  <name>Bloomery Spring Boot starter</name>
  <description>Filters and lookup guards, declared in the properties of a Spring Boot application.</description>
</project>
