// For editors. Any other file that is neither code nor JSON is imported as text too.

declare module "*.txt" {
  const text: string;
  export default text;
}

declare module "*.csv" {
  const text: string;
  export default text;
}
