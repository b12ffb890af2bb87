# Opens what the editor imported, and writes down what it holds and how it looks from above.
extends SceneTree


func _initialize() -> void:
	var view := SubViewport.new()
	view.size = Vector2i(64, 64)
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var camera := Camera3D.new()
	camera.set_orthogonal(1000, 1, 3000)
	camera.position.y = 1000
	camera.rotation_degrees.x = -90
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	camera.environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	var sun := DirectionalLight3D.new()
	sun.rotation_degrees.x = -90
	sun.light_specular = 0
	view.add_child(camera)
	view.add_child(sun)
	root.add_child(view)
	await process_frame

	var seen := {}
	for name: String in JSON.parse_string(FileAccess.get_file_as_string("res://names.json")):
		var scene: Node = load("res://%s.glb" % name).instantiate()
		view.add_child(scene)
		var meshes := scene.find_children("*", "MeshInstance3D").filter(func(each): return each.is_visible_in_tree())
		var vertices := []
		for point in meshes[0].global_transform * meshes[0].mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]:
			vertices.append_array([point.x, point.y, point.z])
		seen[name] = {"meshes": meshes.size(), "vertices": vertices}
		for frame in 3:
			await RenderingServer.frame_post_draw
		view.get_texture().get_image().save_png("res://%s.png" % name)
		scene.free()

	load("res://land_splat.png").get_image().save_png("res://imported_splat.png")
	for name in ["land", "land_control"]:  # as Terrain3D reads them
		var image := Image.load_from_file(ProjectSettings.globalize_path("res://%s.exr" % name))
		image.convert(Image.FORMAT_RF)
		FileAccess.open("res://%s.floats" % name, FileAccess.WRITE).store_buffer(image.get_data())
	FileAccess.open("res://seen.json", FileAccess.WRITE).store_string(JSON.stringify(seen))
	quit()
