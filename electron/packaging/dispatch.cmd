@echo off
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\Dispatch.exe" --no-deprecation "%~dp0..\resources\app.asar\dist\dispatch.js" %*
