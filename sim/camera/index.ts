export { type CameraOptions, MAX_PICTURE_SIDE } from "../camera-settings.js";
export { Camera } from "./camera.js";
export { axesOf, type Picture, type PictureThing, pointAt } from "./picture.js";
