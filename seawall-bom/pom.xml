<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.seawall</groupId>
    <artifactId>seawall-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>seawall-bom</artifactId>
  <packaging>pom</packaging>
  <name>Seawall BOM</name>
  <description>Keeps Seawall's modules at one version. It manages no other library.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.seawall</groupId>
        <artifactId>seawall-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.seawall</groupId>
        <artifactId>seawall-redis</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.seawall</groupId>
        <artifactId>seawall-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.seawall</groupId>
        <artifactId>seawall-cli</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <configuration>
          <updatePomFile>true</updatePomFile>
          <pomElements>
            <dependencyManagement>keep</dependencyManagement>
            <dependencies>remove</dependencies>
          </pomElements>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
