<!-- The one key of each desktop that the guard reads. -->
<schemalist>
  <schema id="org.gnome.desktop.lockdown" path="/org/gnome/desktop/lockdown/">
    <key name="disable-lock-screen" type="b"><default>false</default></key>
  </schema>
  <schema id="org.mate.lockdown" path="/org/mate/desktop/lockdown/">
    <key name="disable-lock-screen" type="b"><default>false</default></key>
  </schema>
</schemalist>
