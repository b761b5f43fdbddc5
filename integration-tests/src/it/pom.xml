<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- Only lists the applications, so that one Maven run builds them all. None inherits from it. -->
  <groupId>example</groupId>
  <artifactId>applications</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <modules>
    <module>bus-only</module>
    <module>non-web</module>
    <module>mvc-security</module>
    <module>webflux</module>
    <module>plain-java</module>
    <module>host</module>
    <module>boot-3</module>
    <module>tea-timer</module>
    <module>receipts</module>
    <module>receipts/before</module>
  </modules>
</project>
