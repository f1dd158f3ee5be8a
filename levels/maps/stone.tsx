<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="stone" tilewidth="16" tileheight="16" tilecount="4" columns="4">
 <image source="stone.png" width="64" height="16"/>
 <tile id="1" type="Wall"/>
 <tile id="2" type="Sludge"/>
 <tile id="3" type="Torch"/>
</tileset>
