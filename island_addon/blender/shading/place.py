"""The node groups that say where and when a pixel is."""

from . import uniforms
from .shader import PIXEL, Shader, node_group


@node_group("Island Place")
def place(tree: Shader) -> None:
    """A pixel's place on the terrain, in real metres"""
    stored = tree.attribute(uniforms.PLACE, "OBJECT")
    scale = (
        tree.math("COMPARE", stored["Alpha"], 0, 0) + stored["Alpha"]
    )  # a mesh that is no terrain is at its true size
    position = tree.add("ShaderNodeTexCoord")["Object"] * scale + stored["Vector"]
    sight = tree.geometry["Incoming"] * tree.add("ShaderNodeCameraData")["View Distance"]
    to_eye = tree.turned(sight, "WORLD", "OBJECT", "VECTOR") * scale
    tree.outputs(
        Position=position,
        Normal=tree.turned(tree.geometry["Normal"], "WORLD", "OBJECT"),
        To_Eye=to_eye,
        Pixel=to_eye.length() * PIXEL + 0.001,
    )


@node_group("Island Clock")
def clock(tree: Shader) -> None:
    """The scene's time, which moves water and clouds"""
    seconds = tree.add("ShaderNodeValue", label="Seconds")[0]
    # Blender works out so simple an expression without Python, and so also where scripts may not run.
    driver = seconds.socket.driver_add("default_value").driver
    for name in "fps", "fps_base":
        variable = driver.variables.new()
        variable.name, variable.type = name, "CONTEXT_PROP"
        variable.targets[0].context_property, variable.targets[0].data_path = "ACTIVE_SCENE", f"render.{name}"
    driver.expression = "frame * fps_base / fps"
    tree.outputs(Seconds=seconds)
