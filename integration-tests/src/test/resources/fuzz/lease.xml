<?xml version="1.0" encoding="UTF-8"?>
<lease preemptible="true">
  <nodes>
    <node-set numnodes="2"><res type="CPU" amount="100"/><res type="Memory" amount="1024"/></node-set>
  </nodes>
  <start><exact time="2040-03-01 14:00:00"/></start>
  <duration time="01:30:00"/>
  <deadline time="2040-03-02 08:00:00"/>
  <software><disk-image id="debian.img" size="2048"/></software>
  <extra><attr name="name" value="Año nuevo"/></extra>
</lease>
