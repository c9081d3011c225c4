<?xml version="1.0" encoding="UTF-8"?>
<lease-annotations>
  <lease-annotation id="1">
    <start><exact time="+01:00:00"/></start>
    <deadline time="+18:00:00"/>
    <software><none/></software>
    <extra><attr name="simul_userrate" value="0.4"/><attr name="cpu-load" value="10 20.5 30"/></extra>
  </lease-annotation>
  <lease-annotation id="3">
    <software><disk-image id="rocky.img" size="4096"/></software>
    <extra><attr name="work" value="90000"/></extra>
  </lease-annotation>
</lease-annotations>
