<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>haizea</groupId>
    <artifactId>haizea-parent</artifactId>
    <version>2.0.0</version>
  </parent>

  <artifactId>enactment-libvirt</artifactId>
  <description>Real VMs through libvirt</description>

  <dependencies>
    <dependency>
      <groupId>haizea</groupId>
      <artifactId>enactment</artifactId>
    </dependency>
    <dependency>
      <groupId>org.libvirt</groupId>
      <artifactId>libvirt</artifactId>
    </dependency>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
    </dependency>
  </dependencies>
</project>
