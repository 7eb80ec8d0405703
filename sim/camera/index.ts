export { Camera } from "./camera.js";
export { axesOf, type Picture, type PictureThing, pointAt } from "./picture.js";
export { type CameraOptions, MAX_PICTURE_SIDE } from "./settings.js";
