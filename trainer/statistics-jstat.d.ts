// jstat ships no types. This is the one function that we take from it.
declare module "jstat" {
  const jStat: { studentt: { inv(probability: number, degreesOfFreedom: number): number } };
  export default jStat;
}
