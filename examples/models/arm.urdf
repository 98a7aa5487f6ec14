<?xml version="1.0"?>
<!-- An arm on a pedestal, with a gripper whose second finger mimics its first. -->
<robot name="arm">
  <link name="world">
    <collision><origin xyz="0 0 -0.02"/><geometry><box size="1.6 1.2 0.04"/></geometry></collision>
    <collision><origin xyz="0 0 0.05"/><geometry><cylinder radius="0.12" length="0.1"/></geometry></collision>
  </link>

  <joint name="waist" type="continuous">
    <parent link="world"/><child link="turret"/>
    <origin xyz="0 0 0.1"/><axis xyz="0 0 1"/>
    <limit effort="60" velocity="2"/><dynamics damping="0.5"/>
  </joint>
  <link name="turret">
    <inertial><origin xyz="0 0 0.1"/><mass value="4"/><inertia ixx="0.02" iyy="0.02" izz="0.013"/></inertial>
    <collision><origin xyz="0 0 0.1"/><geometry><cylinder radius="0.08" length="0.2"/></geometry></collision>
  </link>

  <joint name="shoulder" type="revolute">
    <parent link="turret"/><child link="upper_arm"/>
    <origin xyz="0 0 0.2"/><axis xyz="0 1 0"/>
    <limit lower="-1.6" upper="1.6" effort="60" velocity="2"/><dynamics damping="0.5"/>
  </joint>
  <link name="upper_arm">
    <inertial><origin xyz="0 0 0.2"/><mass value="2.5"/><inertia ixx="0.035" iyy="0.035" izz="0.003"/></inertial>
    <collision><geometry><sphere radius="0.075"/></geometry></collision>
    <collision><origin xyz="0 0 0.2"/><geometry><box size="0.08 0.08 0.4"/></geometry></collision>
  </link>

  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/><child link="forearm"/>
    <origin xyz="0 0 0.4" rpy="0 1.2 0"/><axis xyz="0 1 0"/>
    <limit lower="-1.2" upper="1.4" effort="30" velocity="3"/><dynamics damping="0.2"/>
  </joint>
  <link name="forearm">
    <inertial><origin xyz="0 0 0.17"/><mass value="1.5"/><inertia ixx="0.016" iyy="0.016" izz="0.001"/></inertial>
    <collision><geometry><sphere radius="0.06"/></geometry></collision>
    <collision><origin xyz="0 0 0.16"/><geometry><box size="0.06 0.06 0.32"/></geometry></collision>
    <collision><origin xyz="0 0 0.33"/><geometry><box size="0.05 0.16 0.02"/></geometry></collision>
  </link>

  <joint name="grip" type="prismatic">
    <parent link="forearm"/><child link="left_finger"/>
    <origin xyz="0 0.01 0.39"/><axis xyz="0 1 0"/>
    <limit lower="0" upper="0.06" effort="20" velocity="0.2"/>
  </joint>
  <link name="left_finger">
    <inertial><mass value="0.05"/><inertia ixx="4.3e-5" iyy="4.5e-5" izz="5.4e-6"/></inertial>
    <collision><geometry><box size="0.03 0.02 0.1"/></geometry></collision>
  </link>

  <joint name="right_grip" type="prismatic">
    <parent link="forearm"/><child link="right_finger"/>
    <origin xyz="0 -0.01 0.39"/><axis xyz="0 -1 0"/>
    <limit lower="0" upper="0.06" effort="20" velocity="0.2"/><mimic joint="grip"/>
  </joint>
  <link name="right_finger">
    <inertial><mass value="0.05"/><inertia ixx="4.3e-5" iyy="4.5e-5" izz="5.4e-6"/></inertial>
    <collision><geometry><box size="0.03 0.02 0.1"/></geometry></collision>
  </link>
</robot>
