<?xml version="1.0" encoding="UTF-8"?>
<!--
  For the process that publishes the panorama. Fast DDS's own shared memory holds 512 KB, so a
  larger frame overruns it and is resent in pieces or, with best effort, lost. The built-in
  transports stay on, so other hosts are still reached over UDP.
-->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>large_images</transport_id>
      <type>SHM</type>
      <segment_size>33554432</segment_size>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="large_images" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>large_images</transport_id>
      </userTransports>
      <useBuiltinTransports>true</useBuiltinTransports>
    </rtps>
  </participant>
</profiles>
