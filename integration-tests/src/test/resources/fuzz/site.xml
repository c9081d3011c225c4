<?xml version="1.0" encoding="UTF-8"?>
<site>
  <resource-types names="CPU Memory GPU"/>
  <nodes>
    <node-set numnodes="3" data-centre="north" speed="1500.5" power="300">
      <res type="CPU" amount="400"/>
      <res type="Memory" amount="16384"/>
    </node-set>
    <node-set numnodes="2">
      <res type="CPU"><instance amount="400"/><instance amount="400"/></res>
      <res type="Memory" amount="32768"/>
      <res type="GPU" amount="2"/>
    </node-set>
  </nodes>
</site>
