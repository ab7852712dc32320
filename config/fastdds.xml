<?xml version="1.0" encoding="UTF-8"?>
<!-- For a process that sends camera frames. Fast DDS's default shared memory is smaller than one frame, so a
     best-effort subscriber loses many of them. The memory is the sender's: subscribers need no profile. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>lpr_agent_frames</transport_id>
      <type>SHM</type>
      <maxMessageSize>4194304</maxMessageSize>
      <segment_size>16777216</segment_size>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="lpr_agent" is_default_profile="true">
    <rtps>
      <userTransports><transport_id>lpr_agent_frames</transport_id></userTransports>
    </rtps>
  </participant>
</profiles>
